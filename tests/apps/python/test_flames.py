import copy
import gc
import math
import pickle

import kiln
import numpy
import pytest


def reread(flame):
    return kiln.parse(flame.xml())[0]


def test_variations_and_parameters_go_by_their_names_in_files(gasket):
    xform = gasket.xforms[0]
    xform.variations["Julian"] = 0.5
    xform.parameters["julian_power"] = numpy.int64(3)
    assert dict(xform.variations) == {"linear": 1, "julian": 0.5}
    assert dict(xform.parameters) == {"julian_power": 3, "julian_dist": 1}
    assert 'julian="0.5" julian_power="3" julian_dist="1"' in gasket.xml()

    xform.variations = {"JULIAN": 2, "pre_blur": 0.1}
    assert xform.parameters["julian_power"] == 3
    del xform.variations["julian"]
    assert (dict(xform.variations), dict(xform.parameters)) == ({"pre_blur": 0.1}, {})
    assert "julian" not in xform.variations and 3 not in xform.variations


def test_a_wrong_name_is_explained_and_changes_nothing(gasket):
    xform, before = gasket.xforms[0], gasket.copy()
    with pytest.raises(kiln.Error, match="nearest known name is spherical"):
        xform.variations["sphercal"] = 1
    with pytest.raises(kiln.Error, match="no variation"):
        xform.variations = {"swirl": 1, "nothing at all": 1}
    with pytest.raises(kiln.Error, match="is a parameter"):
        xform.variations["julian_power"] = 1
    with pytest.raises(kiln.Error, match="belongs to julian, which the xform lacks"):
        xform.parameters["julian_power"] = 1
    with pytest.raises(kiln.Error, match="only JWildfire repeats"):
        xform.variations["linear#1#"] = 1
    with pytest.raises(ValueError, match="swirl must be finite, got nan"):
        xform.variations["swirl"] = math.nan
    with pytest.raises(TypeError, match="brightness must be a number, got '4'"):
        gasket.tone.brightness = "4"
    with pytest.raises(ValueError, match="shape must be one of gaussian, "):
        gasket.filter.shape = "round"
    for owner in xform, gasket, gasket.camera, gasket.layers[0]:
        with pytest.raises(AttributeError):
            owner.colur = 1
    assert gasket == before


@pytest.mark.parametrize("program", ["flam3", "apophysis", "fractorium", "jwildfire"])
def test_every_variation_can_be_added_saved_and_read(program):
    names = kiln.variations(program)
    assert len(names) > 600
    for name in names:
        flame = kiln.Flame(program=program)
        made = flame.add_xform({name: 0.5})
        made.parameters.update(dict(made.parameters))
        again = reread(flame)
        read = again.xforms[0]
        assert (again.unsupported, read.variations[name], read.parameters) == ([], 0.5, made.parameters), name


def test_jwildfires_flames_have_formulas_repeats_and_layers():
    flame = kiln.Flame(program="jwildfire")
    xform = flame.add_xform({"yplot2d_wf": 1, "julian": 1, "julian#1#": 2})
    xform.parameters.update({"yplot2d_wf_formula": "x < 0 ? x*x : 1", "julian#1#_power": 5})
    flame.layers.append(kiln.Layer([kiln.Xform({"pdj": 1}, {"pdj_a": 2})]))
    again = reread(flame)
    assert again.xforms[0].parameters == xform.parameters
    assert again.layers[1].xforms[0].parameters["pdj_a"] == 2
    with pytest.raises(kiln.Error, match="must be text"):
        xform.parameters["yplot2d_wf_formula"] = 1
    flame.xforms.append(kiln.Xform({"pre_julian": 1}))
    with pytest.raises(kiln.Error, match="cannot hold the variation pre_julian"):
        flame.xml()


def test_xaos_stays_with_its_xforms(gasket):
    gasket.xaos = numpy.arange(9).reshape(3, 3)
    gasket.xaos[0][0] = 0.5
    gasket.xforms.reverse()
    del gasket.xforms[1]
    gasket.xforms.insert(0, kiln.Xform())
    assert numpy.array(reread(gasket).xaos).tolist() == [[1, 1, 1], [1, 8, 6], [1, 2, 0.5]]
    with pytest.raises(ValueError):
        gasket.xaos[0, 1] = -1
    with pytest.raises(IndexError):
        gasket.xaos[0, 3] = 1


def test_the_picture_follows_weights_and_xaos(gasket, backend):
    def corners():
        histogram = kiln.render(gasket, quality=500, histogram=True, backend=backend).histogram
        edge = histogram.gutter
        return histogram.counts[edge:-edge, edge:-edge].reshape(2, 32, 2, 32).sum(axis=(1, 3)).ravel() / (500 * 64 * 64)

    gasket.xforms[0].weight = 2
    assert corners() == pytest.approx([0.5, 0, 0.25, 0.25], abs=0.01)
    gasket.xaos = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert corners() == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3], abs=0.01)


def test_a_palette_is_an_array(gasket):
    gasket.palette = [(1, 0, 0), (0, 0, 1)]
    assert gasket.palette[[0, 51, 255]] == pytest.approx(numpy.array([[1, 0, 0], [0.8, 0, 0.2], [0, 0, 1]]))
    gasket.layers[0].palette_alpha[3] = 0.2
    gasket.palette[:, 1] = 1
    gasket.palette *= 0.4
    again = reread(gasket)
    assert again.palette[0].tolist() == [0.4, 0.4, 0]
    assert again.layers[0].palette_alpha[2:4].tolist() == [1, 0.2]
    gasket.palette = gasket.palette[::-1]
    assert gasket.palette[0].tolist() == [0, 0.4, 0.4]
    with pytest.raises(ValueError, match="divide these by 255"):
        gasket.palette = [(255, 128, 0)]
    assert all(colours.shape == (256, 3) for colours in kiln.palettes().values())


def test_parts_are_ordinary_objects_that_outlive_their_flame(gasket):
    first, second, _ = gasket.xforms
    first.affine, second.affine = second.affine, first.affine
    assert (first.affine.c, second.affine.c) == (0.5, 0)
    first.affine.rotate(90)
    first.affine.scale(2)
    assert tuple(reread(gasket).xforms[0].affine) == (0, -1, 0.5, 1, 0, 0.5)

    flame = gasket.copy()
    kept = flame.xforms[0].variations, flame.xaos[1], flame.camera, flame.palette
    flame.xforms.extend(kiln.Xform() for _ in range(1000))
    flame.layers.clear()
    del flame
    gc.collect()
    assert (kept[0]["linear"], kept[1][0], kept[2].width, kept[3].shape) == (1, 1, 64, (256, 3))


def test_copies_share_nothing(gasket):
    gasket.xaos[1, 2] = 3
    for other in gasket.copy(), copy.copy(gasket), copy.deepcopy(gasket), pickle.loads(pickle.dumps(gasket)):
        assert other == gasket
        other.xaos[1, 2] = other.xforms[0].affine.a = other.palette[0, 0] = other.tone.gamma = 0.125
        assert other != gasket and gasket.xaos[1, 2] == 3


def test_symmetry_adds_xforms(gasket):
    first = gasket.xforms[0]
    gasket.add_symmetry(-3)
    assert len(gasket.xforms) == 6 and gasket.xforms[0] is first
    with pytest.raises(kiln.Error, match="past the limit"):
        gasket.add_symmetry(2**31 - 1)


def test_a_name_stays_text(gasket):
    gasket.name = gasket.xforms[0].name = '"><script>&\u00e9\n'
    again = reread(gasket)
    assert (again.name, again.xforms[0].name) == (gasket.name, gasket.name)
    assert "<script>" not in kiln.Pack([gasket])._repr_html_()


def test_breeding_repeats_with_its_seed(gasket):
    flames = kiln.random_many(2, seed=7, tries=3)
    assert flames == [kiln.random(seed, tries=3) for seed in (7, 8)] and flames[0] != flames[1]
    assert {name for x in kiln.random(1, variations=["disc"], symmetry=1).xforms for name in x.variations} == {"disc"}
    recoloured = kiln.mutate(flames[0], 1, vary="colours")
    assert recoloured == kiln.mutate(flames[0], 1, vary="colours") != flames[0]
    assert recoloured.xforms[0].affine == flames[0].xforms[0].affine
    assert len(kiln.cross(*flames, 1, method="union").xforms) == sum(len(flame.xforms) for flame in flames)
    with pytest.raises(kiln.Error, match="amount must be from 0 to 1"):
        kiln.mutate(gasket, amount=2)


def test_what_cannot_be_drawn_moves_with_its_xform(gasket):
    odd = kiln.parse(gasket.xml().replace("linear=", "no_such_thing=", 1))[0]
    gasket.xforms.append(odd.xforms.pop(0))
    assert (odd.unsupported, gasket.unsupported) == ([], ["no_such_thing"])
    assert kiln.render(odd, backend="cpu").statistics.deposits > 0
    with pytest.raises(kiln.Error, match="does not support no_such_thing"):
        kiln.render(gasket, backend="cpu")


def test_a_blend_lies_between_and_keeps_what_cannot_be_drawn(gasket):
    other = gasket.copy()
    other.xforms[0].weight = 5
    assert kiln.interpolate(gasket, other, 0.25).xforms[0].weight == 2
    odd = kiln.parse(gasket.xml().replace("linear=", "no_such_thing=", 1))[0]
    assert kiln.interpolate(gasket, odd, 0.5).unsupported == ["no_such_thing"]
