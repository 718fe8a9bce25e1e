"""The Python that runs in the browser, where this package is called `course_page`.

shell          running a cell in IPython, and sending its outputs to the page
dependencies   finding the earlier cells that a cell needs
quick_ipython  importing only the parts of IPython that the page uses
practice       a practice session, as the page shows it
plotting/      a small substitute for matplotlib
"""
