import numpy as np

from course_utils.datasets.salaries import make_careers, make_salaries


def test_every_combination_occurs_and_gender_has_no_effect():
    people = make_salaries(100_000)
    assert people.groupby(["age", "education", "experience", "gender"]).ngroups == 72
    assert np.ptp(people.groupby("gender").salary.mean()) < 0.2
    assert 19.5 < np.ptp(people.groupby("experience").salary.mean()) < 20.5


def test_careers_are_the_same_each_time_and_no_two_are_equally_long():
    years, salary = make_careers()
    np.testing.assert_array_equal([years, salary], make_careers())
    assert len(set(years)) == 30 and 0 < years.min() < years.max() < 20
