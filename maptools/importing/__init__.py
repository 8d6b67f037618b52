"""What is not a painting, made into one: another map as a sheet, and a sheet as a painting and a map file."""
