import logging
import shutil

import numpy
import pytest

from spacy_legalcore import FormatError, LegalCoreError
from spacy_legalcore.models.duties import READING_SIZE
from spacy_legalcore.scoring.folders import read_folds
from spacy_legalcore.training import experiment as experiments
from spacy_legalcore.training.contracts import DEV, TEST, TRAIN, Origin, list_contracts
from spacy_legalcore.training.experiment import Experiment
from spacy_legalcore.training.labelled import read_labelled, write_labelled
from spacy_legalcore.training.labels import Labels, mix_labels, read_labels, write_labels
from spacy_legalcore.training.lessons import LessonMaker
from spacy_legalcore.training.system import System

RELEASED = """brief brief-blind-windows brief-mixed-conventions minilm-l4 modernbert-large
paper-coref-cpu paper-coref-encoder paper-coref roberta-base roberta-joint roberta-large-tagger
roberta-large roberta-linker roberta-tagger shipped student-first student t5-base t5-large t5-small
taught-no-base taught-no-large taught-no-linker taught-no-t5 taught"""


@pytest.fixture
def experiment(root, tiny_corpus, tiny_models, labelled_sources, tmp_path):
    base = (root / "configs/pipeline.cfg").read_text(encoding="utf-8")
    base = base.replace("sentence-transformers/all-MiniLM-L6-v2", (tiny_models / "bert").as_posix())
    (tmp_path / "pipeline.cfg").write_text(base.replace("epochs = 3", "epochs = 1"), "utf-8")
    systems = tmp_path / "systems"
    systems.mkdir()
    (systems / "teacher.cfg").write_text('[system]\ndescription = "A"', "utf-8")
    (systems / "student.cfg").write_text('[system]\nteachers = ["teacher"]', "utf-8")
    corpus, contracts = shutil.copytree(tiny_corpus, tmp_path / "corpus"), labelled_sources / "cuad"
    write_labelled(
        labelled_sources / "labels", list_contracts(contracts), read_folds(corpus), corpus
    )
    return Experiment(corpus, systems, tmp_path / "training", contracts)


@pytest.fixture
def taught(monkeypatch):
    """The texts of the annotated documents that any system learns from."""
    texts, from_doc = set(), LessonMaker.from_doc

    def record(maker, doc, tags):
        texts.add(doc.text)
        return from_doc(maker, doc, tags)

    monkeypatch.setattr(LessonMaker, "from_doc", record)
    return texts


def texts_of(experiment, folds, splits):
    docs = [doc for fold in folds for doc in experiment.folds[fold]]
    docs += [doc for split in splits for doc in read_labelled(experiment.corpus, "links", split)]
    docs += [doc for split in splits for doc in read_labelled(experiment.corpus, "clauses", split)]
    return {doc.text for doc in docs}


def test_every_released_name_runs_as_a_system_with_known_teachers(root, caplog):
    folder = root / "configs/systems"
    names = {path.stem for path in folder.glob("*.cfg")}
    for name in {*RELEASED.split(), *names}:
        caplog.clear()
        with caplog.at_level(logging.WARNING, logger="spacy"):
            system = System.read(folder, name)
        assert {system.name, *system.teachers} <= names
        assert system.description
        assert system.recipe.epochs > 0
        assert ("successor" in caplog.text) == (name not in names)
    with pytest.raises(FormatError, match="There are: .*student"):
        System.read(folder, "missing")


def test_nothing_learns_from_or_is_calibrated_on_the_reported_data(experiment, taught, monkeypatch):
    calibrated, calibrate = set(), experiments.calibrate

    def record(nlp, docs):
        calibrated.update(doc.text for doc in docs)
        return calibrate(nlp, docs)

    monkeypatch.setattr(experiments, "calibrate", record)
    experiment.cross_validate(experiment.system("student"), 0)
    assert taught == texts_of(experiment, (2, 3, 4), [TRAIN])
    assert calibrated == texts_of(experiment, [1], [DEV])


def test_the_final_student_and_its_teacher_learn_from_everything(experiment, taught):
    experiment.model(experiment.system("student"), None)
    assert taught == texts_of(experiment, range(5), [TRAIN, DEV, TEST])
    assert (experiment.output / "teacher/all/excerpts.npz").exists()


def test_a_system_with_a_start_is_topped_up_with_what_it_held_out(experiment, taught):
    teacher = experiment.system("teacher")
    experiment.model(teacher, 0)
    start = (experiment.folder(teacher, 0) / "model").as_posix()
    (experiment.systems / "shipped.cfg").write_text(f'[system]\nstart = "{start}"', "utf-8")
    system = experiment.system("shipped")
    taught.clear()
    experiment.model(system, 0)
    assert taught == texts_of(experiment, (2, 3, 4), [TRAIN])
    taught.clear()
    experiment.model(system, None)
    clauses = {doc.text for doc in read_labelled(experiment.corpus, "clauses", TRAIN)}
    assert taught == texts_of(experiment, (0, 1), [DEV, TEST]) | clauses
    with pytest.raises(LegalCoreError, match="weights that saw fold 2"):
        experiment.model(system, 2)


def test_a_copy_of_a_held_out_document_is_not_labelled(experiment, sample_text, tmp_path):
    experiment.contracts = tmp_path / "contracts"
    experiment.contracts.mkdir()
    copy = experiment.folds[0][0].text.replace(" ", "  ") + sample_text
    (experiment.contracts / "copy.txt").write_text(copy, "utf-8")
    assert len(experiment.excerpts(None)) == len(experiment.excerpts(2)) == 1
    for fold in (0, 4):
        with pytest.raises(FormatError, match="Every contract here is held out"):
            experiment.excerpts(fold)


def test_only_a_run_that_holds_out_nothing_learns_from_test_contracts():
    assert Origin(TEST, frozenset()).may_teach(())
    assert not Origin(TEST, frozenset()).may_teach({0, 1})


def test_a_teacher_from_other_folds_is_refused(experiment):
    teacher = experiment.system("teacher")
    experiment.model(teacher, 0)
    shutil.copytree(experiment.output / "teacher/fold-0", experiment.output / "teacher/fold-1")
    with pytest.raises(FormatError, match="other settings or documents"):
        experiment.labels(teacher, 1)


def test_labels_of_other_contracts_are_refused(experiment):
    teacher = experiment.system("teacher")
    write_labels(experiment.folder(teacher, 0) / "excerpts.npz", [Labels(numpy.eye(3))])
    with pytest.raises(FormatError, match="other contracts"):
        experiment.labels(teacher, 0)


def test_model_labelled_mentions_teach_links_and_no_tags(experiment):
    maker = LessonMaker(experiment.system("teacher").build())
    links, duties = (
        maker.from_doc(read_labelled(experiment.corpus, kind, TRAIN)[0])
        for kind in ("links", "duties")
    )
    assert links.tags is links.duties is duties.tags is duties.links is None
    assert links.links.antecedents[:, :2].tolist() == [[True, False], [False, True]]
    assert duties.duties[0].triggers.tolist() == [2]


def test_tags_are_mixed_and_the_rest_comes_from_the_first_teacher():
    first = Labels(numpy.eye(3)[[1]], numpy.array([[0, 1]]))
    mixed = mix_labels([first, Labels(numpy.eye(3)[[0]])], [3, 1])
    assert (mixed.tags.tolist(), mixed.mentions.tolist()) == ([[0.25, 0.75, 0]], [[0, 1]])


def test_labels_survive_their_file(tmp_path):
    random = numpy.random.default_rng(0)
    labels = [
        Labels(
            random.random((2 * n, 3)),
            numpy.arange(2 * n).reshape(n, 2),
            random.random((n, 4)),
            random.random((2 * n, 2)),
            numpy.arange(n),
            random.random((n, READING_SIZE)),
        )
        for n in (3, 0, 5)
    ]
    write_labels(tmp_path / "labels.npz", labels)
    for written, read in zip(labels, read_labels(tmp_path / "labels.npz"), strict=True):
        for before, after in zip(written, read, strict=True):
            assert numpy.allclose(after, before, atol=0.003)
