from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random
from threading import Thread

import huggingface_hub
import pytest

from platewise.tools import PlatewiseError
from platewise.tools.pretrained import Pretrained
from platewise.tools.progress import shown_by

WEIGHTS = Random(0).randbytes(5 << 20)
MODEL = Pretrained("test model", "owner/model", "a" * 40, ("model.safetensors",))


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.requests.append((self.path, asked))
        start = asked if self.server.honors_ranges else 0
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(WEIGHTS) - start)
        self.end_headers()
        self.wfile.write(WEIGHTS[start : self.server.hangs_up_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.hangs_up_at, server.honors_ranges = [], None, True
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda _, name, revision: f"{address}/{revision}/{name}")
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_model_is_fetched_once_at_its_revision_with_progress(hub):
    shares = []
    with shown_by(lambda _, share: shares.append(share)):
        MODEL.fetch()
    assert (MODEL.fetch() / "model.safetensors").read_bytes() == WEIGHTS
    assert hub.requests == [(f"/{MODEL.revision}/model.safetensors", 0)]
    assert shares == sorted(shares)
    assert shares[0] < 0.5 < shares[-1] == 1


@pytest.mark.parametrize("honors_ranges", [True, False])
def test_a_broken_download_says_what_to_do_and_resumes(hub, honors_ranges):
    hub.hangs_up_at, hub.honors_ranges = 3 << 20, honors_ranges
    with pytest.raises(PlatewiseError, match="Check your internet connection"):
        MODEL.fetch()
    hub.hangs_up_at = None
    assert (MODEL.fetch() / "model.safetensors").read_bytes() == WEIGHTS
    assert hub.requests[-1][1] > 2 << 20
