"""Seeded generators of models, deliveries and operations, with the results that the reference model expects."""
