"""Regression trees and their ensembles: the models, data and explorers behind the lessons."""
