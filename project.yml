title: "spacy_legalcore"
description: "Train, score and package a pipeline for events and event coreference in contracts."

# Override these after a dot, as in: weasel run fetch . --vars.source my/folder
vars:
  # A folder or git repository with LegalCore's documents. Empty: the pinned upstream commit.
  source: ""
  manifest: "assets/legalcore.json"
  # A folder or git repository for each collection of whole contracts. Empty: the pinned commit.
  cuad: ""
  lexpredict: ""
  contracts_manifest: "assets/contracts.json"
  # A folder with annotated.tsv and annotated/, to restore each contract's own spacing. Empty: the
  # fetched contracts, if there are any.
  originals: ""
  # Whole contracts: the fetched ones, and any of your own.
  contracts: "assets/contracts"
  gpu_id: -1
  encoder: "sentence-transformers/all-MiniLM-L6-v2"
  steps: 600
  eval_frequency: 100
  model: "training/coref/model-best"
  name: "en_my_contracts"
  version: "1.0.0"
  # Names of files in configs/systems.
  teacher: "t5-small"
  student: "shipped"
  systems: "undistilled"
  fold: 0
  annotations: "assets/annotations"
  base: "en_legalcore"
  epochs: 10
  llm_url: ""
  llm_model: ""
  # More arguments for cross-validate, finetune, benchmark or benchmark-llm. Weasel needs a space
  # before the first: --vars.options " --fold 1"
  options: ""

directories: ["assets", "configs", "corpus", "metrics", "packages", "training"]

workflows:
  all:
    - fetch
    - corpus
    - train-tagger
    - train-coref
    - evaluate
    - package
  reproduce:
    - fetch
    - fetch-contracts
    - corpus
    - calibrate
    - distil
    - train-final
    - ship

# Commands without outputs are never skipped: they are quick, or resume by themselves.
commands:
  - name: fetch
    help: "Get LegalCore's documents and, unless a source is given, the whole contracts"
    script:
      - 'python -m spacy_legalcore workflow fetch --source "${vars.source}" --manifest "${vars.manifest}"'
      - >-
        python -m spacy_legalcore workflow fetch-contracts --unless "${vars.source}"
        --cuad "${vars.cuad}" --lexpredict "${vars.lexpredict}" --manifest "${vars.contracts_manifest}"

  - name: fetch-contracts
    help: "Get the whole contracts of CUAD and LexPredict, and verify their checksums"
    script:
      - >-
        python -m spacy_legalcore workflow fetch-contracts
        --cuad "${vars.cuad}" --lexpredict "${vars.lexpredict}" --manifest "${vars.contracts_manifest}"

  - name: corpus
    help: "Repair the documents, and write five folds, a split and the model-labelled passages"
    script:
      - >-
        python -m spacy_legalcore workflow corpus --originals "${vars.originals}"
        --manifest "${vars.manifest}" --contracts "${vars.contracts}"

  - name: train-tagger
    help: "Train the encoder and event_tagger"
    script:
      - >-
        python -m spacy train configs/tagger.cfg --output training/tagger --gpu-id ${vars.gpu_id}
        --paths.encoder "${vars.encoder}" --training.optimizer.learn_rate.total_steps ${vars.steps}
        --training.eval_frequency ${vars.eval_frequency}
    deps: ["configs/tagger.cfg", "corpus/train.spacy", "corpus/dev.spacy"]
    outputs: ["training/tagger/model-best"]

  - name: train-coref
    help: "Train event_coref on the frozen tagger, training that first if there is none"
    script:
      - >-
        python -m spacy_legalcore workflow unless-present training/tagger/model-best --
        -m spacy train configs/tagger.cfg --output training/tagger --gpu-id ${vars.gpu_id}
        --paths.encoder "${vars.encoder}" --training.optimizer.learn_rate.total_steps ${vars.steps}
        --training.eval_frequency ${vars.eval_frequency}
      - >-
        python -m spacy train configs/coref.cfg --output training/coref --gpu-id ${vars.gpu_id}
        --training.optimizer.learn_rate.total_steps ${vars.steps} --training.eval_frequency ${vars.eval_frequency}
    deps: ["configs/coref.cfg", "corpus/train.spacy", "corpus/dev.spacy"]
    no_skip: true

  - name: evaluate
    help: "Write the paper's tables for the trained pipeline, on the test fold"
    script:
      - 'python -m spacy_legalcore workflow evaluate "${vars.model}" corpus/test.spacy --gpu-id ${vars.gpu_id}'
    deps: ["corpus/test.spacy"]
    no_skip: true

  - name: package
    help: "Quantise the trained pipeline and build its wheel"
    script:
      - 'python -m spacy_legalcore workflow package "${vars.model}" --name "${vars.name}" --version "${vars.version}"'

  - name: train-teacher
    help: "Train a teacher without one fold, and score it on that fold"
    script:
      - >-
        python -m spacy_legalcore workflow cross-validate ${vars.teacher} --fold ${vars.fold}
        --contracts "${vars.contracts}" --metrics metrics/teacher --gpu-id ${vars.gpu_id}

  - name: distil
    help: "Train a student and any missing teacher without one fold, and score it on that fold"
    script:
      - >-
        python -m spacy_legalcore workflow cross-validate ${vars.student} --fold ${vars.fold}
        --contracts "${vars.contracts}" --metrics metrics/student --gpu-id ${vars.gpu_id}

  - name: cross-validate
    help: "Train and score systems on all five folds, and write the paper's tables"
    script:
      - >-
        python -m spacy_legalcore workflow cross-validate ${vars.systems}
        --contracts "${vars.contracts}" --gpu-id ${vars.gpu_id} ${vars.options}

  - name: calibrate
    help: "Fit the student's link probabilities and thresholds, off the reported fold"
    script:
      - >-
        python -m spacy_legalcore workflow calibrate ${vars.student} --fold ${vars.fold}
        --contracts "${vars.contracts}" --gpu-id ${vars.gpu_id}

  - name: train-final
    help: "Train the student, and any teachers, on everything"
    script:
      - >-
        python -m spacy_legalcore workflow train-final ${vars.student}
        --contracts "${vars.contracts}" --gpu-id ${vars.gpu_id}

  - name: ship
    help: "Put the final student, calibrated and in 8 bits, in en_legalcore/"
    script:
      - >-
        python -m spacy_legalcore workflow ship ${vars.student}
        --contracts "${vars.contracts}" --gpu-id ${vars.gpu_id}

  - name: finetune
    help: "Train the shipped weights further on your own annotations, and build a wheel"
    script:
      - >-
        python -m spacy_legalcore workflow finetune "${vars.annotations}" --base "${vars.base}"
        --name "${vars.name}" --version "${vars.version}" --epochs ${vars.epochs}
        --gpu-id ${vars.gpu_id} ${vars.options}

  - name: benchmark
    help: "Measure speed and memory on real contracts, beside the other contenders"
    script:
      - 'python -m scripts benchmark "${vars.contracts}" ${vars.options}'

  - name: benchmark-llm
    help: "Run the paper's LLM benchmark. The corpus is sent to the address that you give"
    script:
      - >-
        python -m scripts benchmark-llm corpus --output metrics/llm
        --url "${vars.llm_url}" --model "${vars.llm_model}" ${vars.options}
