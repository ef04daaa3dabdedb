addEntries({{ entries }});
