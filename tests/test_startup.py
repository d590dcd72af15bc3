import gc

from spacy_legalcore.startup import without_collection


def test_what_a_caller_has_frozen_stays_frozen():
    gc.freeze()
    try:
        with without_collection():
            assert not gc.isenabled()
        assert gc.isenabled()
        assert gc.get_freeze_count()
    finally:
        gc.unfreeze()
