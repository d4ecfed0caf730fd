"""Prints the vectors that Model2Vec itself gives some texts. Usage: reference.py FOLDER [VARIANT] < texts.json

With VARIANT it first saves a smaller copy of the model there, in half precision and with shared rows, and uses that.
"""

import json
import sys

import numpy as np
from model2vec import StaticModel

model = StaticModel.from_pretrained(sys.argv[1])
if len(sys.argv) > 2:
    rows = model.embedding[:5000, :100].astype(np.float16)
    mapping = np.arange(len(model.tokens)) % len(rows)
    variant = StaticModel(rows, model.tokenizer, model.config, normalize=True, weights=model.weights, token_mapping=mapping)
    variant.save_pretrained(sys.argv[2])
    model = StaticModel.from_pretrained(sys.argv[2])
json.dump(model.encode(json.load(sys.stdin), max_length=None).astype(float).tolist(), sys.stdout)
