"""Prints, for each question, the files that semble ranks first. Usage: ask_semble.py ROOT MODEL QUESTION..."""

import json
import sys

from semble import SembleIndex

root, model, *questions = sys.argv[1:]
index = SembleIndex.from_path(root, model_path=model or None)
answers = [dict.fromkeys(hit.chunk.file_path for hit in index.search(question, top_k=50)) for question in questions]
json.dump([list(files)[:10] for files in answers], sys.stdout)
