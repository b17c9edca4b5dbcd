title: spacy_acos
description: Train, evaluate and package the component, and run both papers' experiments.

# Override these after the folder: spacy project run train . --vars.dataset laptop
vars:
  dataset: restaurant  # or any other name in research/datasets.py
  config: base  # a file in configs/: base, paper, cpu or gas
  device: auto
  seed: 0
  copies: ""  # with no network: a folder of copies, laid out as assets/data
  options: ""  # more arguments to train or experiment with, quoted twice: '"--seeds 0"'
  start: bundled  # the model that the bundle workflow goes on from
  examples: 16000  # how many labelled sentences it reads
  teacher: bundled  # the model that labels more, and whose encoder the fast workflow builds on
  replayed: 5000  # how many sentences that labels for the bundle workflow
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2  # the small model's
  dropped_layers: 8 9 11  # of that encoder, counted from 0; dev's loss rises least without these
  weights: ""  # the fast or the small model's file of weights, to go on from
  length: 1.0  # multiplies their passes over the data
  table: python -m research.experiments --device ${vars.device} --copies '${vars.copies}'

workflows:
  train: [prepare, fit]
  all: [assets, prepare, fit, evaluate, package]
  smoke: [smoke-convert, smoke-fit, smoke-evaluate]
  bundle: [bundle-corpus, bundle-fit, bundle-export]
  fast: [teach, fast-fit, fast-terms, fast-tables, fast-export]
  small: [teach, small-fit, small-export]

commands:
  - name: assets
    help: Fetch the data set, and check it
    script: ['python -m research.datasets ${vars.dataset} --copies "${vars.copies}"']

  - name: prepare
    help: Convert the data set to DocBin, and fetch it first if need be
    script: ['python -m research.prepare ${vars.dataset} --copies "${vars.copies}"']
    deps: [assets/sources.tsv, research/datasets.py]
    outputs: ["corpus/${vars.dataset}/train.spacy", "corpus/${vars.dataset}/dev.spacy"]

  - name: fit
    help: Train on it, and say how long that will take. After a kill, it resumes.
    script:
      - python -m spacy train configs/${vars.config}.cfg --output training/${vars.dataset}-${vars.config}
        --paths.train corpus/${vars.dataset}/train.spacy --paths.dev corpus/${vars.dataset}/dev.spacy
        --initialize.components.acos_generator.resume_file training/${vars.dataset}-${vars.config}/resume.pt
        --system.seed ${vars.seed} --components.acos_generator.device ${vars.device} ${vars.options}
      - python -c "import pathlib, sys; pathlib.Path(sys.argv[1]).unlink(missing_ok=True)"
        training/${vars.dataset}-${vars.config}/resume.pt
    deps: ["configs/${vars.config}.cfg", "corpus/${vars.dataset}/train.spacy"]
    outputs: ["training/${vars.dataset}-${vars.config}/model-last"]

  - name: evaluate
    help: Score the trained pipeline on the test split
    script:
      - python -m spacy_acos evaluate corpus/${vars.dataset}/test.spacy --device ${vars.device}
        --model training/${vars.dataset}-${vars.config}/model-last
        --output metrics/${vars.dataset}-${vars.config}.json
    deps: ["training/${vars.dataset}-${vars.config}/model-last", "corpus/${vars.dataset}/test.spacy"]
    outputs: ["metrics/${vars.dataset}-${vars.config}.json"]

  - name: package
    help: Build a wheel of the trained pipeline
    script:
      - python -m spacy package training/${vars.dataset}-${vars.config}/model-last packages
        --name acos --version 0.0.0 --build wheel --force
    deps: ["training/${vars.dataset}-${vars.config}/model-last"]
    outputs: [packages/en_acos-0.0.0/dist]

  - name: smoke-convert
    help: Convert the sample in assets/
    script:
      - python -m spacy_acos convert assets/smoke/train.csv assets/smoke/dev.csv
        --output corpus/smoke --domain restaurant --overwrite
    deps: [assets/smoke]
    outputs: [corpus/smoke]

  - name: smoke-fit
    help: Train T5-small on the sample
    script:
      - python -m spacy train configs/smoke.cfg --output training/smoke
        --paths.train corpus/smoke/train.spacy --paths.dev corpus/smoke/dev.spacy
        --components.acos_generator.device ${vars.device}
    deps: [configs/smoke.cfg, corpus/smoke]
    outputs: [training/smoke/model-last]

  - name: smoke-evaluate
    help: Score that model on the sample's dev split
    script:
      - python -m spacy_acos evaluate corpus/smoke/dev.spacy --model training/smoke/model-last
        --output metrics/smoke.json
    deps: [corpus/smoke, training/smoke/model-last]
    outputs: [metrics/smoke.json]

  - name: bundle-corpus
    help: Mix the labelled data and the teacher's, leaving out every dev and test sentence
    script:
      - python -m research.bundle.corpus --examples ${vars.examples} --seed ${vars.seed}
        --teacher ${vars.teacher} --replayed ${vars.replayed} --device ${vars.device}
        --copies "${vars.copies}"
    deps: [assets/general, assets/written, research/bundle/corpus.py]
    outputs: [corpus/bundle]

  - name: bundle-fit
    help: Go on training the bundled adapter. After a kill, it resumes.
    script:
      - python -m spacy train configs/bundle.cfg --output training/bundle
        --paths.train corpus/bundle/train.spacy --paths.dev corpus/bundle/dev.spacy
        --components.acos_generator.model ${vars.start} --system.seed ${vars.seed}
        --components.acos_generator.device ${vars.device} ${vars.options}
      - python -c "import pathlib, sys; pathlib.Path(sys.argv[1]).unlink(missing_ok=True)"
        training/bundle/resume.pt
    deps: [configs/bundle.cfg, corpus/bundle]
    outputs: [training/bundle/model-last]

  - name: bundle-export
    help: Calibrate on dev, and write the adapter as the package ships it
    script:
      - python -m research.bundle.export training/bundle/model-last packages/bundled
        --device ${vars.device} --copies "${vars.copies}"
    deps: [training/bundle/model-last]
    outputs: [packages/bundled]

  # These skip what they have done themselves, and so resume after a kill.
  - name: teach
    help: Have the fast model label English reviews
    script:
      - python -m research.pointer.teacher --sentences 16000
        --device ${vars.device} --copies "${vars.copies}"

  - name: fast-fit
    help: Train the fast model on those and on the English labelled data, over T5's frozen encoder
    script:
      - python -m research.pointer.fit fast --encoder ${vars.teacher} --start "${vars.weights}"
        --length ${vars.length} --seed ${vars.seed} --device ${vars.device}
        --copies "${vars.copies}" ${vars.options}

  - name: fast-terms
    help: Train its readers of given terms
    script:
      - python -m research.pointer.terms --encoder ${vars.teacher} --seed ${vars.seed}
        --device ${vars.device} --copies "${vars.copies}"

  - name: fast-tables
    help: Train the tables of quads, which the default model weighs beside the two decoders
    script:
      - python -m research.pointer.tables --encoder ${vars.teacher} --seed ${vars.seed}
        --device ${vars.device} --copies "${vars.copies}"

  - name: fast-export
    help: Add them to the adapter's folder, weigh them against T5, and calibrate on dev
    script:
      - python -m research.pointer.export fast ${vars.teacher} packages/bundled
        --device ${vars.device} --copies "${vars.copies}"

  - name: small-fit
    help: Train the small model on those and on all the labelled data
    script:
      - python -m research.pointer.fit small --encoder ${vars.encoder} --start "${vars.weights}"
        --length ${vars.length} --seed ${vars.seed} --device ${vars.device}
        --copies "${vars.copies}" --drop-layers ${vars.dropped_layers} ${vars.options}

  - name: small-export
    help: Add it to the adapter's folder, and calibrate it on dev
    script:
      - python -m research.pointer.export small ${vars.teacher} packages/bundled
        --device ${vars.device} --copies "${vars.copies}"

  # The experiments skip their finished runs themselves.
  - {name: table-scl-2, help: GEN-SCL-NAT's overall F1, script: ["${vars.table} scl-2 ${vars.options}"]}
  - {name: table-scl-3, help: Its explicit and implicit splits, script: ["${vars.table} scl-3 ${vars.options}"]}
  - {name: table-scl-4, help: Its ablations, script: ["${vars.table} scl-4 ${vars.options}"]}
  - {name: table-gas-1, help: GAS on AOPE, script: ["${vars.table} gas-1 ${vars.options}"]}
  - {name: table-gas-2, help: GAS on UABSA, script: ["${vars.table} gas-2 ${vars.options}"]}
  - {name: table-gas-3, help: GAS on ASTE, script: ["${vars.table} gas-3 ${vars.options}"]}
  - {name: table-gas-4, help: GAS on TASD, script: ["${vars.table} gas-4 ${vars.options}"]}
  - {name: table-asqp, help: Both on ASQP, script: ["${vars.table} asqp ${vars.options}"]}

  - name: tsne
    help: GEN-SCL-NAT's figure 2, with and without the contrastive loss
    script: ['python -m research.tsne --device ${vars.device} --copies "${vars.copies}" ${vars.options}']

  - name: new-domain
    help: Measure what labelling 50, 200 and 800 sentences gains over naming the categories
    script: ['python -m research.new_domain --device ${vars.device} --copies "${vars.copies}" ${vars.options}']

  - name: round-trip
    help: Score gold, written as a target and read back, for every format and data set
    script: ['python -m research.round_trip --copies "${vars.copies}"']

directories: [corpus, training, metrics, packages]

# For `spacy project assets`. assets/sources.tsv pins all the public data, and the model card credits it.
assets:
  - dest: assets/data/acos/laptop/dev.tsv
    checksum: "0d39fade2fd22da991fb8c807d6725fe"
    url: https://raw.githubusercontent.com/NUSTM/ACOS/45d179a3dcc6a3dedd848d81b16f2552454805fe/data/Laptop-ACOS/laptop_quad_dev.tsv
  - dest: assets/data/acos/laptop/test.tsv
    checksum: "3193c291feec9e3eb1e48e099e4fd765"
    url: https://raw.githubusercontent.com/NUSTM/ACOS/45d179a3dcc6a3dedd848d81b16f2552454805fe/data/Laptop-ACOS/laptop_quad_test.tsv
  - dest: assets/data/acos/laptop/train.tsv
    checksum: "1e9a852c85cfb6b17e3e64c086196e8e"
    url: https://raw.githubusercontent.com/NUSTM/ACOS/45d179a3dcc6a3dedd848d81b16f2552454805fe/data/Laptop-ACOS/laptop_quad_train.tsv
  - dest: assets/data/acos/restaurant/dev.tsv
    checksum: "871982c76dd08ce43170bbea88e63441"
    url: https://raw.githubusercontent.com/NUSTM/ACOS/45d179a3dcc6a3dedd848d81b16f2552454805fe/data/Restaurant-ACOS/rest16_quad_dev.tsv
  - dest: assets/data/acos/restaurant/test.tsv
    checksum: "fa533c302a8ed625d891197d630c81dc"
    url: https://raw.githubusercontent.com/NUSTM/ACOS/45d179a3dcc6a3dedd848d81b16f2552454805fe/data/Restaurant-ACOS/rest16_quad_test.tsv
  - dest: assets/data/acos/restaurant/train.tsv
    checksum: "dac3925fc0208d256c8331fab00903cf"
    url: https://raw.githubusercontent.com/NUSTM/ACOS/45d179a3dcc6a3dedd848d81b16f2552454805fe/data/Restaurant-ACOS/rest16_quad_train.tsv
