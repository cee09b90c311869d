"""The operator's console: a web server and a static page. It holds no logging logic."""
