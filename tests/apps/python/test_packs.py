import os
from pathlib import Path

import kiln
import pytest

FLAME = """<flame  name='{}' size="64 64" scale="20.0" mine="kept">\r
  <xform weight="1" linear="1" coefs=".5 0 0 .5 0 0" chaos="2"/><xform weight="1.00" {}="1" coefs=".5 0 0 .5 1 0"/>\r
  <color index="0" rgb="255 0 0"/>\r
</flame>\r
"""
FLAMES = [FLAME.format("caf\u00e9", "swirl"), FLAME.format("broken", "weight"), FLAME.format("last", "disc")]
TEXT = '<?xml version="1.0" encoding="ISO-8859-1"?>\r\n<!-- mine -->\r\n<flames>\r\n' + "".join(FLAMES) + "</flames>"


@pytest.fixture
def path():
    path = Path("pack.flame")
    path.write_bytes(TEXT.replace('weight="1" coefs', 'linear="x" coefs').encode("latin-1"))
    return path


def test_a_fault_in_one_flame_hides_no_other(path):
    pack = kiln.load(path)
    assert pack.names == ["caf\u00e9", "broken", "last"] == kiln.parse(TEXT).names
    assert pack["LAST"] is pack[-1]
    with pytest.raises(kiln.Error, match="pack.flame:9: linear must be a finite number"):
        pack[1]
    with pytest.raises(IndexError, match="the pack has 3"):
        pack[3]
    with pytest.raises(KeyError):
        pack["absent"]


def test_a_save_changes_only_what_was_edited_and_keeps_the_previous_file(path):
    before, pack = path.read_bytes(), kiln.load(path)
    assert len(pack[0].palette) == 256
    pack[2].xforms[1].variations["disc"] = 0.25
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    pack.save()
    pack.save()
    os.chdir("..")
    assert path.read_bytes() == before.replace(b'disc="1"', b'disc="0.25"')
    assert Path("pack.flame~").read_bytes() == before


def test_flames_can_be_added_removed_and_moved(path, gasket):
    pack = kiln.load(path)
    pack.insert(0, pack.pop())
    del pack["broken"]
    pack.append(gasket)
    pack.save("new.flame")
    assert list(kiln.load("new.flame")) == list(pack)
    assert FLAMES[2].strip().encode() in Path("new.flame").read_bytes()
    assert pack.path == Path("new.flame").absolute()


def test_nothing_is_replaced_unasked(path, gasket):
    before, pack = path.read_bytes(), kiln.load(path)
    for save in gasket.save, pack[0].save, kiln.Pack([gasket]).save:
        with pytest.raises(kiln.Error, match="would replace another file; overwrite=True"):
            save(path)
    path.write_bytes(before + b"<!-- another program -->")
    pack[0].name = "renamed"
    with pytest.raises(kiln.Error, match="drop the changes"):
        pack.save()
    assert path.read_bytes().startswith(before)
    pack.save(overwrite=True)
    assert kiln.load(path).names[0] == "renamed"

    kiln.render(gasket).save("picture.png")
    with pytest.raises(kiln.Error, match="names a picture"):
        kiln.load("picture.png").save(overwrite=True)


def test_a_lone_flame_may_replace_its_own_file(gasket):
    gasket.save("one.flame")
    gasket.tone.gamma = 3
    gasket.save("one.flame")
    flame = kiln.load("one.flame")[0]
    flame.tone.gamma += 1
    flame.save("one.flame")
    assert kiln.load("one.flame")[0].tone.gamma == 4


def test_a_flame_that_could_not_be_drawn_is_not_saved(gasket):
    gasket.save("one.flame")
    before = Path("one.flame").read_bytes()
    pack = kiln.load("one.flame")
    pack[0].xforms.clear()
    with pytest.raises(kiln.Error, match="no xforms"):
        pack.save()
    assert Path("one.flame").read_bytes() == before


def test_a_name_that_is_not_utf8_still_gives_kilns_message():
    with pytest.raises(kiln.Error, match="No such file"):
        kiln.load(os.fsdecode(b"\xff.flame"))


def test_every_example_is_unchanged_by_a_round_trip():
    files = sorted(kiln.EXAMPLES.glob("*.flame"))
    assert len(files) >= 12
    for file in files:
        kiln.load(file)[0].save(file.name)
        assert kiln.load(file.name)[0] == kiln.load(file)[0]
