"""What the course teaches, in NumPy alone. Read counts.py first, then thresholds.py."""
