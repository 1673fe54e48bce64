"""`course return`: add up the marks, and pack them for a learning platform."""
