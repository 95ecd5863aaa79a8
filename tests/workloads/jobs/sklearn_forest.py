"""scikit-learn grows decision trees one by one. It has no use for a GPU."""

from job import STEPS, timed
from sklearn.datasets import make_classification
from sklearn.ensemble import GradientBoostingClassifier

features, labels = make_classification(20000, 30, random_state=0)
with timed():
    model = GradientBoostingClassifier(n_estimators=STEPS, random_state=0).fit(features, labels)
    print(model.score(features, labels))
