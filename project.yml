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
  # JSONL of the clauses that CUAD's lawyers marked: see docs/training.md. Empty: no key clauses.
  key_clauses: ""
  # The whole contracts that labels refer to, and that the benchmark reads.
  contracts: "assets/contracts"
  gpu_id: -1
  # A pretrained encoder. Empty: that of configs/encoder.cfg.
  encoder: ""
  model: "training/pipeline"
  name: "en_my_contracts"
  version: "1.0.0"
  # Names of files in configs/, to cross-validate.
  systems: "t5 paper-coref"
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
    - train-encoder
    - train-teacher
    - train-tagger
    - train-duties
    - train-key-clauses
    - train-facts
    - train-causes
    - train-coref
    - evaluate
    - distil
    - package
  reproduce:
    - fetch
    - fetch-contracts
    - corpus
    - ship

# No command is skipped: each trains whatever it lacks, keeps what is finished, and resumes.
commands:
  - name: fetch
    help: "Get LegalCore's documents and, unless a source is given, the whole contracts"
    script:
      - 'python -m scripts fetch --source "${vars.source}" --manifest "${vars.manifest}"'
      - >-
        python -m scripts fetch-contracts --unless "${vars.source}"
        --cuad "${vars.cuad}" --lexpredict "${vars.lexpredict}" --manifest "${vars.contracts_manifest}"

  - name: fetch-contracts
    help: "Get the whole contracts of CUAD and LexPredict, and verify their checksums"
    script:
      - >-
        python -m scripts fetch-contracts
        --cuad "${vars.cuad}" --lexpredict "${vars.lexpredict}" --manifest "${vars.contracts_manifest}"

  - name: corpus
    help: "Repair the documents, and write five folds, a split and the model-labelled passages"
    script:
      - >-
        python -m scripts corpus --originals "${vars.originals}"
        --manifest "${vars.manifest}" --contracts "${vars.contracts}"
        --key-clauses "${vars.key_clauses}"

  - name: train-encoder
    help: "Train the shared encoder, with every kind of label"
    script:
      - 'python -m scripts train encoder --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'

  - name: train-teacher
    help: "Train T5, which teaches event_tagger"
    script:
      - 'python -m scripts train t5 --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'

  - name: train-tagger
    help: "Train event_tagger on the frozen encoder"
    script:
      - 'python -m scripts train tagger --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'

  - name: train-coref
    help: "Train event_coref, and write a calibrated pipeline to training/pipeline"
    script:
      - 'python -m scripts train tagger coref --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'
      - 'python -m scripts calibrate --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'

  - name: train-duties
    help: "Train event_duties on the frozen encoder"
    script:
      - 'python -m scripts train duties --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'

  - name: train-key-clauses
    help: "Train key_clauses on the frozen encoder"
    script:
      - 'python -m scripts train key-clauses --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'

  - name: train-facts
    help: "Train fact_tagger on the frozen encoder"
    script:
      - 'python -m scripts train facts --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'

  - name: train-causes
    help: "Train the heads for causes on the frozen encoder"
    script:
      - 'python -m scripts train causes --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'

  - name: calibrate
    help: "Join the heads in training/pipeline, and fit their scores on development data"
    script:
      - 'python -m scripts calibrate --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'

  - name: distil
    help: "Train the fast pipeline, and write it to training/fast-pipeline"
    script:
      - 'python -m scripts distil --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'

  - name: evaluate
    help: "Write the paper's tables and the other scores of a pipeline, on the test split"
    script:
      - 'python -m scripts evaluate "${vars.model}" --gpu-id ${vars.gpu_id}'

  - name: package
    help: "Build a wheel of a trained pipeline"
    script:
      - 'python -m scripts package "${vars.model}" --name "${vars.name}" --version "${vars.version}"'

  - name: ship
    help: "Put both pipelines in en_legalcore/"
    script:
      - 'python -m scripts ship --encoder "${vars.encoder}" --gpu-id ${vars.gpu_id}'
      - 'python -m scripts graphs'

  - name: cross-validate
    help: "Train and score the paper's baselines on all five folds"
    script:
      - 'python -m scripts cross-validate ${vars.systems} --gpu-id ${vars.gpu_id} ${vars.options}'

  - name: finetune
    help: "Train the shipped weights further on your own annotations, and build a wheel"
    script:
      - >-
        python -m spacy_legalcore finetune "${vars.annotations}" --base "${vars.base}"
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
