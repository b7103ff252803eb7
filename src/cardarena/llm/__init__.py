"""Language models as players, through any server that has OpenAI's chat API."""

from cardarena.llm.model import Model

__all__ = ["Model"]
