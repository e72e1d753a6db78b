"""Time hindsight beside its peers, on the engine that HINDSIGHT_ENGINE names."""
