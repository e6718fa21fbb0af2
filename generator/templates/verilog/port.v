<% if pin.is_input %>input <% else %>output<% endif %> wire <% if pin.width > 1 %>[<$ pin.width - 1 $>:0] <% endif %><$ pin.name $>
