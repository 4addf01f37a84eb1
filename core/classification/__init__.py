"""Classifying documents by naive Bayes, n-gram models, centroids and logistic regression."""
