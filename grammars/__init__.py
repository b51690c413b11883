"""The grammar of the language, installed as `conceptlearn.grammars`."""
