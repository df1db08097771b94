"""Each recursion against its explicit weighted sum."""

import numpy as np
import pytest

from nslib import linear
from tests.linear.references import weighted_ridge, weights

SCHEMES = [
    (linear.Ridge(0.3), "static", None),
    (linear.DiscountedRidge(0.99, 0.3), "discount", 0.99),
    (linear.DiscountedRidge(1, 0.3), "static", None),
    (linear.WindowedRidge(37, 0.3), "window", 37),
    (linear.WindowedRidge(1, 0.3), "window", 1),
    (linear.RestartedRidge(60, 0.3), "restart", 60),
]
ESTIMATORS = [scheme[0] for scheme in SCHEMES] + [linear.Gradient()]


def data(*shape):
    rng = np.random.default_rng(0)
    return rng.normal(size=shape), rng.normal(size=shape[:-1])


@pytest.mark.parametrize(("estimator", "scheme", "setting"), SCHEMES, ids=str)
@pytest.mark.parametrize("runs", [2, 90])
def test_recursion_is_the_weighted_sum(estimator, scheme, setting, runs):
    x, y = data(runs, 500, 3)
    estimates, grams = estimator.track(x, y), estimator.track(x, y, "gram")
    for t in [1, 2, 37, 38, 59, 60, 61, 500]:
        weight = weights(scheme, setting, t)
        gram, theta = weighted_ridge(x[-1, :t], y[-1, :t], weight, 0.3)
        assert np.allclose(grams[-1, t - 1], gram)
        assert np.allclose(estimates[-1, t - 1], theta)


@pytest.mark.parametrize(
    ("estimator", "scheme", "setting"), [SCHEMES[i] for i in (0, 1, 3, 5)]
)
def test_a_long_run_in_two_of_five_directions(estimator, scheme, setting):
    z, y = data(100_000, 2)
    basis = np.linalg.qr(data(5, 5)[0])[0]
    x = z @ basis[:2]
    learner = eval(repr(estimator), vars(linear).copy())
    learner.start(5)
    for features, reward in zip(x[:, None], y[:, None], strict=True):
        learner.learn(features, reward)
    weight = weights(scheme, setting, len(x))
    gram, theta = weighted_ridge(x, y, weight, 0.3)
    assert np.allclose(learner.gram[0], gram)
    assert np.allclose(learner.estimate[0], theta)
    assert np.isclose(learner.count, weight @ weight)
    assert np.allclose(basis[2:] @ learner.inverse[0], basis[2:] / 0.3)


def test_the_inverse_is_of_the_last_solve_whenever_it_is_first_read():
    learner = linear.WindowedRidge(10, refit_every=3)
    learner.start(dim=1)
    for _ in range(4):
        learner.update([1], 1)
    assert np.allclose(
        [learner.inverse.item(), learner.estimate.item()], [1 / 4, 3 / 4]
    )
    for _ in range(2):
        learner.update([1], 1)
    assert np.allclose(
        [learner.inverse.item(), learner.estimate.item()], [1 / 7, 6 / 7]
    )


@pytest.mark.parametrize("runs", [1, 100])
def test_a_ridge_lost_in_rounding_is_named(runs):
    with pytest.raises(ValueError, match="ridge=1e-30 is lost"):
        linear.Ridge(1e-30).track(np.ones((runs, 1, 2)), np.ones((runs, 1)))


def test_a_refit_period_holds_the_estimate():
    x, y = data(50, 3)
    fresh = linear.WindowedRidge(10).track(x, y)
    held = linear.WindowedRidge(10, refit_every=7).track(x, y)
    assert not held[:6].any()
    assert np.allclose(held[6:], np.repeat(fresh[6::7], 7, axis=0)[:44])


def test_gradient_is_its_unrolled_sum():
    x, y = data(60, 3)
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    total, later = np.zeros(3), np.eye(3)
    for features, reward in zip(x[::-1], y[::-1], strict=True):
        total += later @ (0.2 * reward * features)
        later = later @ (0.9 * np.eye(3) - 0.2 * np.outer(features, features))
    assert np.allclose(linear.Gradient(0.2, 0.9).track(x, y)[-1], total)


def test_gradient_does_not_diverge_on_long_features():
    x = 1000 * data(300, 3)[0]
    assert np.allclose(linear.Gradient().track(x, x.sum(axis=1))[-1], 1)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_update_matches_track_and_refuses_bad_input(estimator):
    x, y = data(70, 3)
    learner = eval(repr(estimator), vars(linear).copy())
    with pytest.raises(ValueError, match="call start"):
        learner.update(x[0], y[0])
    learner.start(3)
    kept = []
    for features, reward in zip(x.tolist(), y, strict=True):
        with pytest.raises(ValueError, match="reward must be"):
            learner.update(features, np.nan)
        with pytest.raises(ValueError, match=r"shapes \(1, 3\)"):
            learner.update(features[:2], reward)
        learner.update(features, reward)
        kept.append(learner.estimate[0])
    assert np.allclose(kept, estimator.track(x, y))
    assert "estimate" not in vars(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_track_names_bad_input(estimator):
    x, y = data(5, 2)
    with pytest.raises(ValueError, match=r"rewards must have shape \(5,\)"):
        estimator.track(x, y[:4])
    with pytest.raises(ValueError, match="record must be one of 'estimate'"):
        estimator.track(x, y, "ridge")
    x[3, 1] = np.nan
    with pytest.raises(ValueError, match="row 3, column 1"):
        estimator.track(x, y)


@pytest.mark.parametrize("window", [2, 20, 101])
def test_matched_memories(window):
    discount, _, period = linear.matched(window)
    weight, age = weights("discount", discount, 5000), np.arange(5000)[::-1]
    assert np.isclose(weight.sum() ** 2 / (weight @ weight), window)
    assert np.isclose(weight @ age / weight.sum(), (window - 1) / 2)
    over_a_period = np.mean([(j - 1) / 2 for j in range(1, period)])
    assert np.isclose(over_a_period, (window - 1) / 2)


def test_tunings_match_the_published_experiments():
    for path, window, discount in [
        (4 + np.sqrt(2), 170, 0.9941174),
        (np.pi / 2, 388, 0.997422),
    ]:
        task = 2, 6000, path, "original"
        assert linear.tuned_window(*task) == window
        assert linear.tuned_discount(*task) == pytest.approx(discount)
    assert linear.tuned_window(16, 400, 3) == 20
    assert linear.tuned_discount(2, 800, 4) == pytest.approx(0.95)


@pytest.mark.parametrize("rule", ["original", "repaired"])
@pytest.mark.parametrize("path", [0, 1e-320, 1e9])
@pytest.mark.parametrize("horizon", [1, 100])
def test_tunings_are_always_valid(rule, path, horizon):
    assert 1 <= linear.tuned_window(3, horizon, path, rule) <= horizon
    assert 0 < linear.tuned_discount(3, horizon, path, rule) < 1


def test_ellipse_is_the_level_set():
    shape, centre = np.array([[2, 1], [1, 3]]), np.array([1, -2])
    z = linear.ellipse(centre, shape, 1.5).T - centre
    assert np.allclose((z @ np.linalg.inv(shape) * z).sum(axis=1), 1.5**2)
    for bad in ([[1, 2], [2, 1]], [[1, 0.5], [0, 1]], np.eye(3)):
        with pytest.raises(ValueError, match="shape must"):
            linear.ellipse(centre, bad, 1)
