from django import template

from talkshow import weights

register = template.Library()
register.filter("weight", weights.display)
register.filter("number_in", weights.approximate)
