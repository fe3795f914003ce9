from course_utils.plots.nested import as_arrays, draw_index
from course_utils.plots.style import figure


def test_the_index_is_opened_along_one_path_only():
    index = {"young": {"school": 1.0, "master": 2.0}, "older": {"school": 3.0, "master": 4.0}}
    labels = draw_index(figure()[1], index, {"age": "older", "education": "school"})
    assert labels.texts == ["everyone", "young", "older", "school: 3.0", "master: 4.0"]
    assert labels.positions[3:, 0].mean() == labels.positions[2, 0]


def test_dictionaries_become_scikit_learns_arrays():
    low = {"value": 2, "feature": 0, "threshold": 7, "left": {"value": 1}, "right": {"value": 3}}
    model = as_arrays(
        {"value": 5, "feature": 1, "threshold": 4, "left": low, "right": {"value": 9}}
    )
    assert model.n_features_in_ == 2
    assert {name: list(array) for name, array in model.tree_.items()} == {
        "children_left": [1, 3, -1, -1, -1],
        "children_right": [2, 4, -1, -1, -1],
        "feature": [1, 0, -2, -2, -2],
        "threshold": [4, 7, -2, -2, -2],
        "value": [5, 2, 9, 1, 3],
    }
