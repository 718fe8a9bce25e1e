"""Setting a sheet as homework, and marking it. The `course` command is its only public face."""
