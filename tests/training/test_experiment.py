import logging
import shutil
from dataclasses import replace

import numpy
import pytest

from spacy_legalcore import FormatError, LegalCoreError
from spacy_legalcore.evaluation.folders import read_folds
from spacy_legalcore.models.gold import align_gold
from spacy_legalcore.models.tagger import BEGIN, OUTSIDE, tag_targets
from spacy_legalcore.models.words import Words
from spacy_legalcore.training.distil import distilled_lessons, weigh_teachers
from spacy_legalcore.training.excerpts import read_excerpts
from spacy_legalcore.training.experiment import Experiment
from spacy_legalcore.training.labels import Labels, read_labels, tags_only, write_labels
from spacy_legalcore.training.network import Network
from spacy_legalcore.training.system import System


@pytest.fixture
def experiment(root, tiny_corpus, tiny_models, tmp_path):
    base = (root / "configs/pipeline.cfg").read_text(encoding="utf-8")
    base = base.replace("sentence-transformers/all-MiniLM-L6-v2", (tiny_models / "bert").as_posix())
    (tmp_path / "pipeline.cfg").write_text(base.replace("epochs = 6", "epochs = 1"), "utf-8")
    systems = tmp_path / "systems"
    systems.mkdir()
    (systems / "teacher.cfg").write_text('[system]\ndescription = "A"', "utf-8")
    (systems / "student.cfg").write_text('[system]\nteachers = ["teacher"]', "utf-8")
    experiment = Experiment(tiny_corpus, systems, tmp_path / "training", root / "samples")
    experiment.folds = {fold: experiment.folds[fold] for fold in (0, 1)}
    return experiment


def test_every_config_reads_and_names_known_teachers(root):
    folder = root / "configs/systems"
    names = {path.stem for path in folder.glob("*.cfg")}
    for system in (System.read(folder, name) for name in names):
        assert system.description
        assert system.recipe.epochs > 0 or system.start_from
        others = {system.start_from, system.mentions_from, *system.teachers}
        assert others - {None} <= names
    with pytest.raises(FormatError, match="There are: .*student"):
        System.read(folder, "missing")


def test_neither_a_student_nor_its_teacher_sees_the_held_out_fold(experiment, monkeypatch):
    seen, gold_lessons = [], Network.gold_lessons

    def record(network, docs, recipe):
        seen.append(docs)
        return gold_lessons(network, docs, recipe)

    monkeypatch.setattr(Network, "gold_lessons", record)
    student = experiment.system("student")
    student.config["system"]["weights"] = [1.0]
    experiment.cross_validate(student, 0)
    assert seen == [experiment.folds[1]] * 2


def test_teachers_are_weighed_on_a_fold_that_they_never_saw(experiment, tiny_corpus, monkeypatch):
    experiment.folds = {k: docs for k, docs in read_folds(tiny_corpus).items() if k < 3}
    seen, gold_lessons = [], Network.gold_lessons

    def record(network, docs, recipe):
        seen.append(docs)
        return gold_lessons(network, docs, recipe)

    monkeypatch.setattr(Network, "gold_lessons", record)
    (experiment.systems / "once.cfg").write_text("[system]\ndevelopment = true", "utf-8")
    student = experiment.system("student")
    student.config["system"]["teachers"] = ["teacher", "once"]
    assert experiment.teacher_weights(student, 2) == pytest.approx([0.5, 0.5])
    assert seen == [experiment.folds[1]] * 2
    assert {path.name for path in experiment.output.iterdir()} == {"teacher-development", "once"}


def test_the_other_teachers_share_the_weight_of_one_that_skips_an_excerpt(experiment):
    teacher = experiment.system("teacher")
    teacher.config["system"]["max_labelled"] = 2
    excerpts = experiment.excerpts = [experiment.excerpts[0].excerpt(0, 20)] * 4
    assert [own is None for own in experiment.excerpt_labels(teacher, 0)] == [False, True] * 2
    outside, begin = (tags_only(numpy.eye(3)[[tag] * 20]) for tag in (OUTSIDE, BEGIN))
    labels = [[begin, None, None, begin], [outside, outside, None, None]]
    lessons = distilled_lessons(Network(teacher.build()), excerpts, labels, numpy.array([1, 3]))
    assert [lesson.tags[0, BEGIN] for lesson in lessons] == [0.25, 0, 1]


def test_gold_documents_can_teach_tags_alone(experiment):
    system, docs = experiment.system("teacher"), experiment.training_docs(None)
    for gold_links in (True, False):
        network = Network(system.build())
        recipe = replace(system.recipe, gold_links=gold_links)
        network.train(network.gold_lessons(docs, recipe), recipe, "test")
        assert (network.scorer.similarity.item() == pytest.approx(1, abs=2e-4)) != gold_links


def test_the_final_student_learns_from_the_teachers_of_every_fold(experiment):
    experiment.model(experiment.system("student"), None)
    assert len(list(experiment.output.glob("teacher/fold-*/excerpts.npz"))) == 2


def test_a_student_can_start_from_another_systems_weights(experiment):
    teacher, student = experiment.system("teacher"), experiment.system("student")
    student.config["system"] |= {"start_from": "teacher", "teachers": []}
    student.config["recipe"] |= {"epochs": 0, "seed": 1}
    first, second = (experiment.model(system, 0) for system in (teacher, student))
    for name in ("event_encoder", "event_tagger", "event_coref"):
        assert first.get_pipe(name).model.to_bytes() == second.get_pipe(name).model.to_bytes()


def test_a_frozen_encoder_reads_each_document_once_and_only_the_heads_learn(experiment):
    system = experiment.system("teacher")
    nlp, docs = system.build(), experiment.training_docs(0)
    models = [nlp.get_pipe(f"event_{part}").model for part in ("encoder", "tagger", "coref")]
    before = [model.to_bytes() for model in models]
    network, readings = Network(nlp), []
    network.encoder.register_forward_hook(lambda *call: readings.append(call))
    recipe = replace(system.recipe, encoder_rate=0.0, epochs=3)
    network.train(network.gold_lessons(docs, recipe), recipe, "frozen")
    assert len(readings) == len(docs)
    unchanged = [model.to_bytes() == old for model, old in zip(models, before, strict=True)]
    assert unchanged == [True, False, False]


def test_parts_of_gold_documents_keep_every_tag(experiment):
    system, docs = experiment.system("teacher"), experiment.training_docs(None)
    network = Network(system.build())
    recipe = replace(system.recipe, full_repeats=1)
    whole = network.gold_lessons(docs, recipe)
    parts = network.gold_lessons(docs, replace(recipe, max_words=12))
    assert max(len(part.tags) for part in parts) <= 12
    assert (numpy.vstack([p.tags for p in parts]) == numpy.vstack([w.tags for w in whole])).all()
    for part in parts:
        assert (part.tags[part.links[0].features[0][:, 0], BEGIN] == 1).all()


def test_a_teacher_that_never_learnt_links_teaches_none(experiment):
    teacher = experiment.system("teacher")
    teacher.config["recipe"]["link_weight"] = 0.0
    experiment.excerpts = experiment.excerpts * 5
    assert [len(own.mentions) for own in experiment.excerpt_labels(teacher, 0, 2)] == [0, 0]


def test_a_teacher_can_link_the_mentions_of_another(experiment):
    tagger, linker = experiment.system("teacher"), experiment.system("student")
    linker.config["system"] |= {"mentions_from": "teacher", "teachers": []}
    (words,) = experiment.excerpts = [experiment.excerpts[0].excerpt(0, 50)]
    tags = tag_targets(len(words), numpy.array([[3, 4], [20, 22]]))
    write_labels(experiment.folder(tagger, 0) / "excerpts.npz", [tags_only(tags)])
    (labels,) = experiment.excerpt_labels(linker, 0)
    assert labels.mentions.tolist() == [[3, 4], [20, 22]]
    assert len(labels.antecedents) == 2


def test_a_teacher_from_other_folds_is_refused(experiment):
    teacher = experiment.system("teacher")
    experiment.model(teacher, 0)
    shutil.copytree(experiment.output / "teacher/fold-0", experiment.output / "teacher/fold-1")
    with pytest.raises(FormatError, match="other settings or documents"):
        experiment.excerpt_labels(teacher, 1)


def test_labels_of_other_contracts_are_refused(experiment):
    teacher = experiment.system("teacher")
    experiment.excerpt_labels(teacher, 0)
    experiment.excerpts = [experiment.excerpts[0].excerpt(0, 50)]
    with pytest.raises(FormatError, match="other contracts"):
        experiment.excerpt_labels(teacher, 0)


def test_a_copy_of_a_gold_contract_is_not_labelled(experiment, sample_text, tmp_path, caplog):
    gold, folder = experiment.folds[0], tmp_path / "contracts"
    folder.mkdir()
    (folder / "copy.txt").write_text(gold[0].text.replace(" ", "  ") + sample_text, "utf-8")
    with pytest.raises(LegalCoreError, match="no unlabelled contracts"):
        read_excerpts(folder, gold)
    (folder / "other.txt").write_text(sample_text, "utf-8")
    with caplog.at_level(logging.WARNING, logger="spacy"):
        assert len(read_excerpts(folder, gold)) == 1
    assert "copy.txt is left out" in caplog.text


def test_the_better_teacher_weighs_more(experiment):
    docs = experiment.training_docs(None)
    right = [tags_only(align_gold(doc, doc, Words(doc)).tags) for doc in docs]
    unsure = [tags_only(numpy.full_like(own.tags, 1 / 3)) for own in right]
    assert weigh_teachers(docs, [unsure, right]) == pytest.approx([0, 1], abs=0.01)


def test_labels_survive_their_file(tmp_path):
    random = numpy.random.default_rng(0)
    labels = [
        Labels(random.dirichlet([1] * 3, 2 * n), numpy.arange(2 * n).reshape(n, 2), antecedents)
        for n in (3, 0, 5)
        for antecedents in [random.dirichlet([1] * 4, n)]
    ]
    write_labels(tmp_path / "labels.npz", labels)
    for written, read in zip(labels, read_labels(tmp_path / "labels.npz"), strict=True):
        for before, after in zip(written, read, strict=True):
            assert after == pytest.approx(before, abs=0.001)
