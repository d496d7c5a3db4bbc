"""Word vectors: training, files and nearest neighbours."""
