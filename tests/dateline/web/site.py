"""The web page, visited without a browser."""

from selectolax.lexbor import LexborHTMLParser
from starlette.testclient import TestClient

from dateline.web.app import create_app


class Site:
    def __init__(self, warehouse):
        self.client = TestClient(create_app(str(warehouse)))

    def open(self, path, status=200, **parameters):
        response = self.client.get(path, params=parameters or None)
        assert response.status_code == status
        self.page = LexborHTMLParser(response.text)
        return self

    def texts(self, selector):
        return [" ".join(node.text().split()) for node in self.page.css(selector)]

    def follow(self, selector, words=""):
        link = next(node for node in self.page.css(selector) if words in node.text())
        return self.open(link.attributes["href"])

    @property
    def titles(self):
        return self.texts(".results h3")


def page_of(story):
    return f"/story/{story['origin_id']}"
