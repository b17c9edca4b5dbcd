"""A model's row of figure 2: the test sentences in a plane, and how well their classes part."""

from typing import TypedDict

import numpy
import torch
from sklearn.manifold import TSNE
from sklearn.metrics import silhouette_score
from sklearn.neighbors import NearestNeighbors
from spacy.language import Language

from spacy_acos.corpus.record import Record
from spacy_acos.pipeline.loading import generator_of
from spacy_acos.text.normalize import normalize

NEIGHBOURS = 10


class Projection(TypedDict):
    points: list[list[float]]
    # One of each for every characteristic. t-SNE flatters any grouping, so they come before it.
    silhouettes: list[float]
    like_neighbours: list[float]


@torch.inference_mode()
def mean_states(nlp: Language, records: list[Record]) -> numpy.ndarray:
    loaded = generator_of(nlp).loaded_model
    model = (loaded.trained_weights or loaded.checkpoint.load()).eval()
    tokenizer = loaded.verbalizer.tokenizer
    texts = [normalize(record.text).respell(tokenizer.spell).text for record in records]
    sources = [torch.tensor(ids, device=model.device) for ids in tokenizer.encode(texts)]
    means = []
    for start in range(0, len(sources), 64):
        tokens = torch.nn.utils.rnn.pad_sequence(sources[start : start + 64], batch_first=True)
        mask = tokens != model.config.pad_token_id
        states = model.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state
        means.append((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
    return torch.cat(means).cpu().numpy()


def project(vectors: numpy.ndarray, classes: numpy.ndarray) -> Projection:
    """From (sentences, width), and the sentences' classes as (sentences, characteristics)."""
    points = TSNE(metric="cosine", random_state=0).fit_transform(vectors)
    search = NearestNeighbors(n_neighbors=NEIGHBOURS, metric="cosine").fit(vectors)
    nearest = search.kneighbors(return_distance=False)
    return {
        "points": points.astype(float).round(2).tolist(),
        "silhouettes": [float(silhouette_score(vectors, x, metric="cosine")) for x in classes.T],
        "like_neighbours": (classes[nearest] == classes[:, None]).mean((0, 1)).tolist(),
    }
