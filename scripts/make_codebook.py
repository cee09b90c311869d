"""Learn the codebook that SAVL ships: `python scripts/make_codebook.py`."""

from savl.demo.photographs import PHOTOGRAPHS, photograph
from savl.features.codebook import SHIPPED
from savl.features.vocabulary import learn_codebook, many_views

if __name__ == "__main__":
    views = (view for name in PHOTOGRAPHS for view in many_views(photograph(name)))
    learn_codebook(views).save(SHIPPED)
