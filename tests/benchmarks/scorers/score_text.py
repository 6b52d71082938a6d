"""Stands in for the evaluation sets' scorer. Each figure is the share of pages exactly right."""


def score(gold, answers):
    found = {row["url"]: row for row in answers}

    def right(field):
        return sum(found[row["url"]].get(field) == row[field] for row in gold) / len(gold)

    return {
        "f1": right("text"),
        "title_exact": right("title"),
        "article_filter": {"f1": right("is_article")},
    }
