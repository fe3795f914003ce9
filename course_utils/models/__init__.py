"""The estimators: thin classes, in scikit-learn's manner, over the engine."""
