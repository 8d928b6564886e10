"""SPH tables and tables of users, read into one schema."""
