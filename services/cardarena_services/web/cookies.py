"""The cookies that several of Web's parts read or set."""

TOKEN = "cardarena_token"
NEW_TOKEN, NEW_TOKEN_PAGE = "cardarena_new_token", "/me/new-token"
UNSAVED_SECONDS = 15 * 60
ORGANISER = "cardarena_organiser"
ORGANISER_SECONDS = 12 * 3600
