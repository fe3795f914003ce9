"""The numba kernels: arrays in, arrays out.

Read them in this order: coding, search, grower, rounds, walk.
"""
