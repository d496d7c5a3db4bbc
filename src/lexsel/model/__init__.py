"""The training pipeline, the model file and the query path."""
