"""The methods that score candidates by their context, and the tables that they emit."""
