import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from corpus.motion.rotations import FORWARD, UP, basis, to_euler

vectors = st.tuples(*[st.sampled_from([0, 1, -2, 7e-13, 1e-30, 1e6])] * 3).map(np.float32)
angles = st.tuples(*[st.one_of(st.sampled_from([0, 90, -90, 180]), st.floats(-180, 180))] * 3)


@given(vectors, vectors)
def test_a_basis_is_a_rotation_even_from_vanishing_or_parallel_vectors(exact, rough):
    axes = basis(UP, exact, FORWARD, rough)
    np.testing.assert_allclose(axes.T @ axes, np.eye(3), atol=1e-3)
    assert np.linalg.det(axes) > 0


@given(angles)
def test_euler_angles_give_the_rotation_back_even_at_gimbal_lock(degrees):
    rotation = Rotation.from_euler("ZXY", degrees, degrees=True).as_matrix()
    again = Rotation.from_euler("ZXY", to_euler(rotation), degrees=True).as_matrix()
    np.testing.assert_allclose(again, rotation, atol=1e-9)
