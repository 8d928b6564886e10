"""Valencia, Paracha & Jackson 2019, rebuilt from its table."""
