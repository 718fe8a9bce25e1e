import matplotlib

# Not through MPLBACKEND: nbval's kernels would inherit it, and show no figures.
matplotlib.use("agg")
