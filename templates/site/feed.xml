<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
{% set tag = "tag:%s,2025:mailnomic/%d" % (game_address.partition("@")[2], founded_at) %}
<title>{{ name }}: the gazette</title>
<id>{{ tag }}</id>
<updated>{{ updated }}</updated>
<author><name>{{ name }}</name></author>
<link href="{{ site }}index.html"/>
<link rel="self" href="{{ site }}feed.xml"/>
{% for day, headline, time, lines in days %}
<entry>
<title type="text">Day {{ day }}: {{ headline|shortened(160) }}</title>
<id>{{ tag }}/{{ day }}</id>
<updated>{{ time }}</updated>
<link href="{{ site }}days/{{ day }}.html"/>
<summary type="text">{{ lines|join("\n") or headline }}</summary>
</entry>
{% endfor %}
</feed>
