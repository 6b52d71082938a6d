"""Fitting the classifier of page types."""

from functools import partial

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from tools.page.examples import Example
from tools.page.training import averaged, fit_network
from udfs.extract.choose.page_types import FEW_TERMS, PAGE_TYPES, TERMS, TypeClassifier
from udfs.extract.fitted import TermWeights
from udfs.extract.words import Floats, Ints

MIN_PAGES = 15


def fit_types(examples: list[Example], shapes: Floats, terms: list[Ints]) -> TypeClassifier:
    kinds = np.array([PAGE_TYPES.index(example.page_type) for example in examples])
    weights = np.array([example.type_weight for example in examples])
    targets = np.eye(len(PAGE_TYPES))[kinds] * 0.98 + 0.02 / len(PAGE_TYPES)
    fit = partial(fit_network, shapes, targets, weights, epochs=15, batch=128, dropout=0.4, decay=1)
    shape = averaged([fit((64,), seed=seed) for seed in range(3)])

    whole = [number for number, example in enumerate(examples) if not example.altered]
    distinct = [terms[number] for number in whole]
    columns = np.concatenate(distinct)
    rows = np.arange(len(whole)).repeat([len(each) for each in distinct])
    common = np.flatnonzero(np.bincount(columns, minlength=TERMS) >= MIN_PAGES)
    bags = sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), (len(whole), TERMS))[:, common]
    bags = sparse.diags(1 / np.sqrt(bags.getnnz(axis=1) + FEW_TERMS)) @ bags
    # With the types evened out, unknown words say nothing.
    evened = weights[whole] / np.bincount(kinds[whole], weights[whole])[kinds[whole]]
    model = LogisticRegression(C=30, fit_intercept=False, tol=1e-3)
    model.fit(bags, kinds[whole], evened / evened.mean())
    return TypeClassifier(shape, TermWeights(common, model.coef_.T, TERMS))
