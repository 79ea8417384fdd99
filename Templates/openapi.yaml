openapi: 3.1.0
info:
  title: Tocsin
