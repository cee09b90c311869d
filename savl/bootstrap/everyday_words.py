"""A broad sample of what footage shows, against which a name's fit to a picture is judged."""

_BY_THEME = (
    "person, man, woman, child, baby, crowd, face, hand",
    "animal, dog, cat, bird, fish, horse, insect, wildlife, farm animal",
    "room, kitchen, office, bedroom, classroom, shop, restaurant, factory, hospital, church",
    "studio, stadium, theatre, gym",
    "street, road, city, building, house, bridge, harbour, airport, station, garden, park",
    "field, forest, mountain, desert, beach, sea, river, sky, snow, tree, flower, grass, rock",
    "fire, night",
    "car, lorry, bus, bicycle, boat, aeroplane, train",
    "machine, tool, computer, phone, screen, camera",
    "furniture, table, chair, bed, door, window, wall, floor, lamp",
    "book, bottle, box, bag, toy, clothes, shoe, jewellery, weapon",
    "musical instrument, painting, statue",
    "food, drink, fruit, vegetable, meal",
    "sport, game, race, fight, dance, concert, party, wedding, meeting, interview, speech",
    "news broadcast, tv show, film scene, cartoon, video game, advert",
    "text, logo, sign, map, chart, diagram, website, title card, pattern, blur, darkness",
)

EVERYDAY_WORDS = tuple(word for theme in _BY_THEME for word in theme.split(", "))
