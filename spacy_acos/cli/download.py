"""Fetch all that the chosen model can need, so that later runs work offline."""

from argparse import ArgumentParser, Namespace

from ..pipeline.loading import generator_of, load_pipeline
from ..topics import encoder
from .options import add_categories_option, add_model_options, log, model_settings


def add_arguments(parser: ArgumentParser) -> None:
    add_model_options(parser, default_domain="any")
    add_categories_option(parser)
    parser.add_argument(
        "--no-encoders", action="store_true",
        help="leave out the sentence encoders, which your own categories and topics need",
    )  # fmt: skip


def run(args: Namespace) -> int:
    component = generator_of(load_pipeline(**model_settings(args)))
    component.loaded_model.fetch()
    # Categories need them, also those of a saved pipeline.
    if component.settings.categories or not args.no_encoders:
        encoder.fetch()
    log("All is fetched. With HF_HUB_OFFLINE=1, later runs ask the network nothing.")
    return 0
