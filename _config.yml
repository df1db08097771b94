title: Bandits Beyond the Classical Setting
author: The nslib authors
copyright: "2027"
only_build_toc_files: true
# The repository's root is the source folder, and only book/ has pages.
exclude_patterns:
  ["_build", ".*", "**.ipynb_checkpoints", "*venv*", "dist", "docs", "nslib", "tests", "benchmarks", "README.md", "CHANGELOG.md"]

repository:
  # The public address, such as https://github.com/<owner>/<name>. It turns on
  # the Binder and source buttons. GitHub Actions supplies it when it is empty.
  url: ""
  branch: main

execute:
  timeout: 600
  stderr_output: error

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

bibtex_bibfiles: [book/references.bib]

launch_buttons:
  notebook_interface: jupyterlab

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_proof
    - sphinx_exercise
    - sphinx-mathjax-offline
  local_extensions:
    bookext: book/_ext
  recursive_update: true  # or html_theme_options would drop the buttons
  config:
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_show_search_summary: false  # fetching one fails from file://
    html_theme_options:
      navbar_persistent: []  # the theme would show two search bars
      use_fullscreen_button: false
    nb_execution_mode: inline  # {eval} needs it
    nb_eval_name_regex: ".*"
    nb_merge_streams: true  # or a slow cell prints into several boxes
    nb_execution_show_tb: true
    nb_execution_raise_on_error: true
    nb_code_prompt_show: "Show the code"
    nb_code_prompt_hide: "Hide the code"
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_param: false
    napoleon_use_rtype: false
    # Types in docstrings are shapes, and linking to NumPy needs the network.
    nitpick_ignore_regex: [["py:class", "(?!nslib\\.)[^A-Z].*"]]
    bibtex_reference_style: author_year
    bibtex_default_style: plain
