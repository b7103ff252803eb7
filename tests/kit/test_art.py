from xml.etree import ElementTree

import pytest

from cardarena.errors import BadInput
from cardarena.games import game_names, game_type
from cardarena.kit.art import STYLES, card_svg, plain_face
from cardarena.kit.game import Card

SHAPES = {"svg", "g", "path", "rect", "circle", "text"}


@pytest.mark.parametrize("game", game_names())
def test_every_card_has_its_own_self_contained_picture_in_every_style(game):
    names = {card.code: card.name for card in game_type(game).cards} | {"?": "back"}
    pictures = {}
    for style in STYLES:
        for code in names:
            root = ElementTree.fromstring(card_svg(game_type(game), code, style))
            assert root.get("viewBox") == "0 0 100 140"
            for element in root.iter():
                assert element.tag.split("}")[1] in SHAPES
                assert not {"style", "class", "id", "href"} & set(element.attrib)
            picture, shows = b"".join(map(ElementTree.tostring, root)), (names[code], style)
            assert pictures.setdefault(picture, shows) == shows


@pytest.mark.parametrize(
    "asked", [("chess", "AS", "classic"), ("kadi", "1S", "classic"), ("kadi", "AS", "neon")]
)
def test_an_unknown_game_code_or_style_is_bad_input(asked):
    with pytest.raises(BadInput):
        card_svg(game_type(asked[0]), *asked[1:])


def test_a_plain_face_shows_the_glyph_as_text():
    face = ElementTree.fromstring(f"<g>{plain_face(Card('L', 'less', '<3', 'red'), False)}</g>")
    assert "<3" in face.itertext()
