"""The programs that the checks drive, and the schemas that they apply."""
