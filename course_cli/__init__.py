"""The `course` command. Its flags and stored formats are public; none of its Python is."""
