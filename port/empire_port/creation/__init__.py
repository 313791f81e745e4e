"""Making a new world, as the original's EmpCre does."""
